// A job's stored paths through a protein, with each step's evidence while its interactome is current.
// $job (job): The job's id.
// $protein (protein): An id, symbol or alias.
MATCH (job:Job {id: $job})-[:FOUND]->(path:Path)
WHERE EXISTS { (path)-[:STEP]->(p) WHERE p.id IN $protein OR p.symbol IN $protein }
WITH job, path, COLLECT { MATCH (path)-[s:STEP]->(p) RETURN s ORDER BY s.position } AS steps
UNWIND range(1, size(steps) - 1) AS step
WITH job, path, step, endNode(steps[step - 1]) AS a, endNode(steps[step]) AS b,
     [s IN steps[step - 1..step + 1] | coalesce(s.former_head_symbol, endNode(s).symbol)] AS symbols
OPTIONAL MATCH (a)-[r:INTERACTS {interactome: job.interactome}]-(b)
WHERE (startNode(r) = a OR NOT r.directed) AND (job)-[:ON]->(:Interactome)
RETURN path.number AS path, path.cost AS cost, step, symbols[0] AS tail, symbols[1] AS head,
       max(r.confidence) AS confidence, collect(r.evidence) AS evidence
ORDER BY path, step
