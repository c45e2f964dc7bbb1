// What jobs write beside their tables. Each statement counts what it wrote, and a short count
// fails the whole transaction.

// name: result_proteins
// Each protein is looked up once, and its id read once. The rest gives positions in these lists.
UNWIND $proteins AS id
// include: protein_by_id
WITH collect(protein) AS proteins, collect(id) AS ids WHERE ids = $proteins
MATCH (job:Job {id: $job})
WITH job, proteins, [i IN range(0, size(ids) - 1) | nullIf(ids[i], proteins[i].id)] AS former

// name: write_predictions
// The result's own proteins come first.
// include: result_proteins
CALL (job, proteins, former) {
  UNWIND range(0, size($included.rank) - 1) AS i
  WITH i, proteins[i] AS protein
  CREATE (job)-[:INCLUDES {
    rank: $included.rank[i], role: $included.role[i], score: $included.score[i],
    value: $included.value[i], state: $included.state[i], basis: $included.basis[i],
    confidence: $included.confidence[i], conflict: nullIf($included.conflict[i], ''),
    onset: nullIf($included.onset[i], ''), knock_out: $included.knock_out[i],
    former_head: former[i]
  }]->(protein)
  RETURN count(*) AS included
}
CALL (proteins, former) {
  UNWIND range(0, size($tail) - 1) AS i
  WITH i, proteins[$tail[i]] AS a, proteins[$head[i]] AS b
  CREATE (a)-[:PREDICTED {
    job: $job, method: $method, rank: $predicted.rank[i], score: $predicted.score[i],
    directed: $predicted.directed[i], sign: $predicted.sign[i], disputed: $predicted.disputed[i],
    transcriptional: $predicted.transcriptional[i], former_tail: former[$tail[i]],
    former_head: former[$head[i]]
  }]->(b)
  RETURN count(*) AS predicted
}
RETURN included + predicted AS written

// name: write_paths
// include: result_proteins
UNWIND range(0, size($steps) - 1) AS i
CREATE (job)-[:FOUND]->(path:Path {number: i + 1, rank: $rank[i], cost: $cost[i]})
WITH path, proteins, former, $steps[i] AS steps
FOREACH (at IN range(0, size(steps) - 1) |
  FOREACH (protein IN [proteins[steps[at]]] |
    CREATE (path)-[:STEP {position: at + 1, former_head: former[steps[at]]}]->(protein)))
RETURN count(*) AS written

// name: create_job_links
// store/graph.py fills in a piece for the start, one for the end, the type and the properties.
<start>
WITH start, i, $to[i] AS id
<end>
CREATE (start)-[:<type> {<properties>}]->(node)
RETURN count(*) AS written

// name: start_at_jobs
UNWIND range(0, size($to) - 1) AS i
MATCH (start:Job {id: coalesce($jobs[i], $job)})

// name: start_at_paths
WITH COLLECT {
  MATCH (:Job {id: $jobs[0]})-[:FOUND]->(path) RETURN path ORDER BY path.number
} AS paths
UNWIND range(0, size($to) - 1) AS i
WITH i, paths[$paths[i] - 1] AS start

// name: end_at_any
// A node that has been deleted since the job was submitted comes back bare.
MERGE (node:<label> {organism: $organism, id: id})

// name: end_at_Protein
// include: protein_by_id
WITH start, i, id, protein AS node

// name: end_at_Pathway
MERGE (node:Pathway {organism: $organism, key: id})
ON CREATE SET node.source = split(id, ':')[0], node.id = substring(id, size(split(id, ':')[0]) + 1)

// name: end_at_GOTerm
// The id of a term is a list of that, its name and its collection.
MERGE (node:GOTerm {organism: $organism, id: id[0]}) ON CREATE SET node.name = id[1]

// name: end_at_GeneSet
MERGE (node:GeneSet {collection: id[2], id: id[0]}) SET node.name = id[1]

// name: end_at_Candidate
// A candidate is the job's own. In the place of an id it has its `properties` and `proteins`.
CREATE (node:Candidate) SET node = id.properties
WITH start, i, node, id.proteins AS involved
CALL (node, involved) {
  UNWIND involved AS id
  // include: protein_by_id
  CREATE (node)-[:INVOLVES {former_head: nullIf(id, protein.id)}]->(protein)
}
