// A job's paths in order, each with its most enriched term if enrichment has been run.
// $job (job): The job's id.
MATCH (:Job {id: $job})-[:FOUND]->(path:Path)
RETURN path.number AS path, path.rank AS rank, path.cost AS cost,
       COLLECT {
         MATCH (path)-[s:STEP]->(p) RETURN coalesce(s.former_head_symbol, p.symbol) ORDER BY s.position
       } AS proteins,
       head(COLLECT { MATCH (path)-[e:ENRICHED]->(t) RETURN t.name ORDER BY e.adjusted }) AS term
ORDER BY path
