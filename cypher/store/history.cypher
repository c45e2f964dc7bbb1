// name: jobs_by_id
UNWIND $ids AS id
MATCH (job:Job {id: id})
RETURN properties(job) AS job,
       COUNT { (job)<-[:IN_BATCH]-() } AS parts,
       COUNT { (job)<-[:IN_BATCH]-(part) WHERE part.finished_at IS NULL } AS parts_left,
       COLLECT {
         MATCH (user:User)-[claim:SUBMITTED]->(job) WITH user, claim ORDER BY claim.submitted_at
         RETURN claim {member: user.name, .note, .tags, .submitted_at, .cancelled}
       } AS claims

// name: stands_alone
// Whether someone asked for `job`, alone or in a batch. Otherwise it is a step of another job.
(EXISTS { (job)<-[:SUBMITTED {direct: true}]-() }
 OR EXISTS { (job)-[:IN_BATCH]->(:Job {kind: 'batch'}) } OR NOT EXISTS { (job)-[:IN_BATCH]->() })

// name: search_jobs
// A null filter lets everything pass. A job without a claim is listed only as a part of another.
// Each word is text in one of a job's fields, a parameter's value, or a protein that it has.
MATCH (job:Job)
WHERE job.submitted_at >= $since AND job.submitted_at < $until
  AND ($among IS NULL OR job.id IN $among)
  AND ($kind IS NULL AND job.listed OR job.kind = $kind)
  AND ($batch IS NOT NULL OR EXISTS { (job)<-[:SUBMITTED]-() })
  AND (coalesce($steps, $kind IS NOT NULL OR $batch IS NOT NULL) OR
       // include: stands_alone
  )
  AND ($owner IS NULL OR EXISTS { (job)<-[:SUBMITTED]-(user) WHERE user.name + '' = $owner })
  AND ($state IS NULL OR job.state = $state)
  AND ($method IS NULL OR job.method = $method)
  AND ($interactome IS NULL OR job.interactome = $interactome)
  AND ($pathway IS NULL OR toLower(job.pathway) = toLower($pathway))
  AND ($tag IS NULL OR EXISTS { (job)<-[claim:SUBMITTED]-() WHERE $tag IN claim.tags })
  AND all(word IN $words WHERE
    word.jobs[job.id] IS NOT NULL
    OR any(name IN word.parameters WHERE any(value IN [] + job[name] WHERE value IN word.values))
    OR any(
      field IN [job.id, job.kind, job.method, job.state, job.interactome, job.pathway,
                job.param_experiment, job.param_contrast] + coalesce(job.param_methods, [])
      WHERE toLower(toStringOrNull(field)) CONTAINS word.text)
    OR EXISTS {
      (job)<-[claim:SUBMITTED]-(user)
      WHERE any(field IN [user.name, claim.note] + claim.tags
                WHERE toLower(field) CONTAINS word.text) })
RETURN job.id AS id
ORDER BY job.submitted_at DESC SKIP $offset LIMIT $limit

// name: jobs_with_protein
// The jobs that were given a protein or found it, and the batches that hold them.
MATCH (protein:Protein) WHERE protein.id IN $names OR protein.symbol IN $names
MATCH (protein)<-[:SOURCE|TARGET|INCLUDES]-(job:Job)
WITH DISTINCT job
UNWIND [job.id] + [(job)-[:IN_BATCH]->(whole:Job) | whole.id] AS id
RETURN collect(DISTINCT id) AS ids

// name: similar_jobs
// Jobs by the Jaccard index of their sources and targets with these.
CALL () {
  UNWIND $sources AS id MATCH (:Protein {organism: $organism, id: id})<-[:SOURCE]-(job:Job)
  RETURN job
  UNION ALL
  UNWIND $targets AS id MATCH (:Protein {organism: $organism, id: id})<-[:TARGET]-(job:Job)
  RETURN job
}
WITH job, count(*) AS shared
WHERE job.listed AND NOT job.state IN ['failed', 'cancelled'] AND (job)<-[:SUBMITTED]-() AND
// include: stands_alone
WITH job, 1.0 * shared
  / (COUNT { (job)-[:SOURCE|TARGET]->() } + size($sources) + size($targets) - shared) AS similarity
WHERE similarity >= $least
RETURN job.id AS id, similarity
ORDER BY similarity DESC, job.submitted_at DESC LIMIT $limit

// name: job_request
MATCH (:Job {id: $job})-[:ASKED]->(request)
RETURN request {.asked, .inputs, .verdicts, .notes, .parts} AS request

// name: jobs_using
MATCH (:Job {id: $job})<-[:AUGMENTS|USES]-(other:Job)
RETURN other.id AS id ORDER BY other.submitted_at DESC

// name: job_chunks
MATCH (:Job {id: $job})-[:HOLDS]->(chunk)
RETURN chunk.table AS table, chunk.bytes AS bytes
ORDER BY chunk.position

// name: job_snapshots
// Of a job's parts, and last of the job itself.
MATCH (job:Job {id: $job})
RETURN COLLECT { MATCH (job)<-[:IN_BATCH]-+(part) RETURN DISTINCT part.snapshot } + job.snapshot AS ids

// name: jobs_by_state
MATCH (job:Job)
RETURN job.state AS state, count(*) AS jobs
