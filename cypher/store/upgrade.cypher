// The second half of migration 2, which rewrites each job that the first release stored.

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
