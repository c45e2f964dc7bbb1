// What jobs write beside their tables. Each statement counts what it wrote, and a short count
// fails the whole transaction.

// name: write_predictions
// Each protein is looked up once. The result's own come first in that list, and the ends of the
// edges are positions in it.
UNWIND $proteins AS id
// include: protein_by_id
WITH collect(protein) AS proteins, collect(id) AS ids WHERE ids = $proteins
MATCH (job:Job {id: $job})
CALL (job, proteins) {
  UNWIND range(0, size($included.rank) - 1) AS i
  WITH i, proteins[i] AS protein
  CREATE (job)-[:INCLUDES {
    rank: $included.rank[i], role: $included.role[i], score: $included.score[i],
    value: $included.value[i], state: $included.state[i],
    former_head: nullIf($proteins[i], protein.id)
  }]->(protein)
  RETURN count(*) AS included
}
CALL (proteins) {
  UNWIND range(0, size($tail) - 1) AS i
  WITH i, proteins[$tail[i]] AS a, proteins[$head[i]] AS b
  CREATE (a)-[:PREDICTED {
    job: $job, method: $method, rank: $rank[i], score: $score[i], directed: $directed[i],
    sign: $sign[i], former_tail: nullIf($proteins[$tail[i]], a.id),
    former_head: nullIf($proteins[$head[i]], b.id)
  }]->(b)
  RETURN count(*) AS predicted
}
RETURN included + predicted AS written

// name: write_paths
UNWIND $proteins AS id
// include: protein_by_id
WITH collect(protein) AS proteins, collect(id) AS ids WHERE ids = $proteins
MATCH (job:Job {id: $job})
UNWIND range(0, size($steps) - 1) AS i
CREATE (job)-[:FOUND]->(path:Path {number: i + 1, rank: $rank[i], cost: $cost[i]})
FOREACH (position IN range(0, size($steps[i]) - 1) |
  FOREACH (protein IN [proteins[$steps[i][position]]] |
    CREATE (path)-[:STEP {
      position: position + 1, former_head: nullIf($proteins[$steps[i][position]], protein.id)
    }]->(protein)))
RETURN count(*) AS written

// name: write_scores
// A pathway or a term that has been deleted since the job was submitted gets a bare node again.
UNWIND $rows AS row
MATCH (scored:Job {id: row.job})
MERGE (pathway:Pathway {organism: $organism, key: row.pathway})
ON CREATE SET pathway.source = split(row.pathway, ':')[0],
              pathway.id = substring(row.pathway, size(split(row.pathway, ':')[0]) + 1)
CREATE (scored)-[r:SCORED]->(pathway) SET r = row.scores, r.by = $job
RETURN count(*) AS written

// name: write_enrichment
// A group is a path's number, or 0 for all the job's proteins. Terms are GO's unless they are of
// a collection of gene sets.
MATCH (subject:Job {id: $subject})
WITH subject, [subject] + COLLECT {
  MATCH (subject)-[:FOUND]->(path) RETURN path ORDER BY path.number
} AS groups
UNWIND $rows AS row
CALL (row) {
  WITH row WHERE $collection IS NULL
  MERGE (term:GOTerm {organism: $organism, id: row.term}) ON CREATE SET term.name = row.name
  RETURN term
  UNION ALL
  UNWIND [x IN [$collection] WHERE x IS NOT NULL] AS collection
  MERGE (term:GeneSet {collection: collection, id: row.term}) SET term.name = row.name RETURN term
}
WITH row, term, groups[row.group] AS group
CREATE (group)-[:ENRICHED {p: row.p, adjusted: row.adjusted, by: $job}]->(term)
RETURN count(*) AS written

// name: write_proteins_doubt
MATCH (subject:Job {id: $subject})
UNWIND range(0, size($protein) - 1) AS i
WITH subject, i, $protein[i] AS id
// include: protein_by_id
CREATE (subject)-[:DOUBTED {
  test: $test, frequency: $frequency[i], by: $job, former_head: nullIf(id, protein.id)
}]->(protein)
RETURN count(*) AS written

// name: write_interactions_doubt
MATCH (subject:Job {id: $subject})
UNWIND range(0, size($tail) - 1) AS i
WITH subject, i, $tail[i] AS id
// include: protein_by_id
CREATE (subject)-[:DOUBTED {
  test: $test, head: $head[i], frequency: $frequency[i], by: $job,
  former_head: nullIf(id, protein.id)
}]->(protein)
RETURN count(*) AS written

// name: write_candidates
MATCH (job:Job {id: $job})
UNWIND $rows AS row
CREATE (job)-[:PROPOSES]->(candidate:Candidate) SET candidate = row.properties
WITH candidate, row
CALL (candidate, row) {
  UNWIND row.proteins AS id
  // include: protein_by_id
  CREATE (candidate)-[:INVOLVES {former_head: nullIf(id, protein.id)}]->(protein)
}
RETURN count(*) AS written
