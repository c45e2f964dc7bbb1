// The statements of the migrations' steps, which are in the package `upgrades`.

// name: outdated_jobs
MATCH (job:Job)-[:ASKED]->(:Outdated)
RETURN job.id AS id ORDER BY job.interactome_id, job.submitted_at

// name: upgrade_predictions
MATCH (a)-[r:PREDICTED {job: $job}]->(b)
WITH r, $stated[a.id + '\t' + b.id] AS stated
SET r.directed = coalesce(stated[0], false), r.sign = coalesce(stated[1], 0)

// name: upgrade_job
// The last write for a job, so that one which was interrupted is upgraded again from its start.
MATCH (job:Job {id: $job})-[:ASKED]->(request:Outdated)
SET job += $properties, request += $request
REMOVE request:Outdated
WITH job WHERE $chunks IS NOT NULL
FOREACH (chunk IN [(job)-[:HOLDS]->(chunk) | chunk] | DETACH DELETE chunk)
FOREACH (given IN $chunks | CREATE (job)-[:HOLDS]->(chunk:Chunk) SET chunk = given)
WITH job UNWIND range(0, size($proteins.protein) - 1) AS i
MATCH (protein:Protein {organism: job.organism, id: $proteins.protein[i]})
CREATE (job)-[:INCLUDES {
  rank: $proteins.rank[i], role: $proteins.role[i], score: $proteins.score[i]
}]->(protein)

// name: sources_without_contributions
MATCH (d:Dataset {kind: 'pathways'}) WHERE d.contributions IS NULL
RETURN d.id AS id, d.owners AS owners

// name: organisms_with_former_ids
MATCH (former:FormerId)
RETURN collect(DISTINCT former.organism) AS organisms

// name: record_written_ids
// A relationship has the ids of its dataset, or of its job's interactome.
UNWIND keys($written) AS id
CALL (id) {
  MATCH (p:Protein {organism: $organism, id: id})-[r]-(other)
  OPTIONAL MATCH (interactome:Interactome {name: r.interactome})
  OPTIONAL MATCH (named:Job {id: r.job})
  WITH p, r, nullIf($written[id][coalesce(
    r.dataset, interactome.id, named.interactome_id, other.interactome_id,
    head([(job:Job)-[:FOUND|PROPOSES]->(other) | job.interactome_id]), '')], id) AS written
  WHERE written IS NOT NULL
  SET r.former_tail = CASE WHEN startNode(r) = p THEN written ELSE r.former_tail END,
      r.former_head = CASE WHEN endNode(r) = p THEN written ELSE r.former_head END
} IN TRANSACTIONS OF 100 ROWS

// name: networks_on_versions
MATCH (job:Job {state: 'succeeded'}) WHERE job.interactome_id IN $versions AND job.edges IS NOT NULL
RETURN collect(job.id) AS ids

// name: record_merged_ids
// An end is its node's id, the id in the job's table, and its symbol there. Relationships of one
// rank between the same nodes are alike, so each row takes any that is left.
MATCH (job:Job {id: $job})
CALL (job) {
  UNWIND $edges AS row
  WITH job, row[0] AS rank, row[1][0] AS tail, row[2][0] AS head, collect(row) AS rows
  WITH rows, tail, head, COLLECT {
    MATCH (:Protein {organism: job.organism, id: tail})-[r:PREDICTED {job: job.id, rank: rank}]->({id: head})
    RETURN r ORDER BY elementId(r)
  } AS found
  UNWIND range(0, size(rows) - 1) AS i
  WITH found[i] AS r, rows[i] AS row, tail, head
  SET r.former_tail = nullIf(row[1][1], tail), r.former_tail_symbol = row[1][2],
      r.former_head = nullIf(row[2][1], head), r.former_head_symbol = row[2][2]
}
CALL (job) {
  UNWIND $proteins AS row
  WITH job, row[0] AS rank, row[1][0] AS head, collect(row[1]) AS ends
  WITH ends, head, COLLECT {
    MATCH (job)-[r:INCLUDES {rank: rank}]->({id: head}) RETURN r ORDER BY elementId(r)
  } AS found
  UNWIND range(0, size(ends) - 1) AS i
  WITH found[i] AS r, ends[i] AS end, head
  SET r.former_head = nullIf(end[1], head), r.former_head_symbol = end[2]
}
MATCH (job)-[:FOUND]->(path)-[step:STEP]->(p)
WITH step, p, $paths[path.number - 1][step.position - 1] AS end WHERE end[0] <> end[1]
SET step.former_head = end[1], step.former_head_symbol = end[2]

// name: jobs_with_untyped_requests
// Jobs have recorded their code since requests have been typed.
MATCH (job:Job)-[:ASKED]->(request) WHERE job.code IS NULL AND request.typed IS NULL
RETURN job.id AS id ORDER BY COUNT { (job)-[:IN_BATCH]->+() }, job.submitted_at

// name: rewrite_request
MATCH (job:Job {id: $job})-[:ASKED]->(request)
SET request += $request, request.typed = true, job.snapshot = coalesce($snapshot, job.snapshot)
