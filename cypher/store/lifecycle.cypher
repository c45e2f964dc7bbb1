// Isolation is read committed, so each statement writes to a job, which takes its lock, before it
// reads the state that it will change.

// name: equal_jobs
// The jobs of these fingerprints that have a result or may yet get one, the newest first.
UNWIND $fingerprints AS fingerprint
MATCH (job:Job {fingerprint: fingerprint})-[:ASKED]->(request)
WHERE NOT job.state IN ['failed', 'cancelled']
WITH job, request ORDER BY job.submitted_at DESC
RETURN collect([job.id, job.fingerprint, job.snapshot, request.parts]) AS jobs

// name: job_methods
MATCH (job:Job) WHERE job.id IN $ids
RETURN collect(DISTINCT job.method) AS methods

// name: backlog
MATCH (job:Job) WHERE job.state IN ['queued', 'running'] AND job.owner = $owner
RETURN count(job) AS jobs

// name: create_jobs
// Parts come before their wholes.
MATCH (user:User {name: $member})
UNWIND range(0, size($jobs) - 1) AS i
WITH user, $jobs[i] AS new, datetime() + duration({microseconds: i}) AS now
OPTIONAL MATCH (interactome:Version {id: new.properties.interactome_id})
OPTIONAL MATCH (pathway:Pathway {organism: interactome.organism, key: new.properties.pathway})
CREATE (user)-[:SUBMITTED {
  submitted_at: now, tags: $tags, direct: new.properties.id = $whole, cancelled: false, holds: $holds
}]->(job:Job)-[:ASKED]->(request:Request:Unlinked)
SET job = new.properties, job += $shared, job.owner = $member, job.tags = $tags,
    job.state = 'queued', job.attempt = 0, job.submitted_at = now,
    request = new.request, request += $resolutions[new.resolution]
FOREACH (end IN [x IN [interactome] WHERE x IS NOT NULL] | CREATE (job)-[:ON]->(end))
FOREACH (end IN [x IN [pathway] WHERE x IS NOT NULL] | CREATE (job)-[:FOR]->(end))
RETURN count(job) AS written

// name: unlinked_jobs
MATCH (job:Job)-[:ASKED]->(:Unlinked)
WITH job LIMIT $limit
RETURN collect(job.id) AS ids

// name: link_terminals
UNWIND $ids AS id
MATCH (job:Job {id: id})-[:ASKED]->(request:Unlinked)
SET job.touched = true REMOVE job.touched
WITH job, request WHERE request.sources IS NOT NULL
CALL (job, request) {
  UNWIND [id IN request.sources | ['SOURCE', id]] + [id IN request.targets | ['TARGET', id]] AS end
  OPTIONAL MATCH (former:FormerId {organism: job.organism, id: end[1]})
  MATCH (protein:Protein {organism: job.organism, id: coalesce(former.protein, end[1])})
  CREATE (job)-[:$(end[0]) {former_head: nullIf(end[1], protein.id)}]->(protein)
}
REMOVE request:Unlinked, request.sources, request.targets

// name: link_jobs
// The type is IN_BATCH, AUGMENTS or USES.
UNWIND $links AS link
MATCH (a:Job {id: link[0]}), (b:Job {id: link[2]})
CREATE (a)-[:$(link[1])]->(b)
RETURN count(*) AS written

// name: runnable_jobs
// Of these jobs, the queued ones whose parts and inputs have all ended.
UNWIND $ids AS id
MATCH (job:Job {id: id})
WHERE job.state + '' = 'queued'
  AND NOT EXISTS { (job)<-[:IN_BATCH]-(part) WHERE part.finished_at IS NULL }
  AND NOT EXISTS { (job)-[:AUGMENTS|USES]->(input) WHERE input.finished_at IS NULL }
RETURN job.id AS id, job.priority AS priority

// name: queued_jobs
MATCH (job:Job {state: 'queued'})
WITH job ORDER BY job.submitted_at
RETURN collect(job.id) AS ids

// name: start_job
MATCH (job:Job {id: $job})
SET job.touched = true REMOVE job.touched
WITH job WHERE job.state = 'queued'
SET job.state = 'running', job.attempt = job.attempt + 1, job.started_at = datetime(),
    job.lease_until = datetime() + duration({seconds: $lease}), job.delivery = $delivery,
    job.worker = $worker
WITH job MATCH (job)-[:ASKED]->(request)
RETURN job.id AS id, job.attempt AS attempt, job.kind AS kind, job.owner AS owner,
       job.organism AS organism, request.inputs AS inputs, request.parts AS parts, request.notes AS notes,
       job.snapshot AS snapshot, coalesce(job.plugins, []) AS plugins,
       coalesce(job.code, '') AS code, request:Unlinked AS unlinked

// name: renew_lease
MATCH (job:Job {id: $job})
SET job.touched = true REMOVE job.touched
WITH job WHERE job.state = 'running' AND job.attempt = $attempt
SET job.lease_until = datetime() + duration({seconds: $lease}),
    job.stage = $stage, job.progress = $progress
RETURN job.id AS id

// name: finish_job
// Opens the transaction of a result. It finds nothing unless this attempt is the current one.
MATCH (job:Job {id: $job})
SET job.touched = true REMOVE job.touched
WITH job WHERE job.state = 'running' AND job.attempt = $attempt
SET job += $properties, job.finished_at = datetime()
REMOVE job.lease_until, job.delivery, job.stage, job.progress
FOREACH (given IN $chunks | CREATE (job)-[:HOLDS]->(chunk:Chunk) SET chunk = given)
RETURN [(job)-[:IN_BATCH]->(whole:Job) | whole.id]
       + [(job)<-[:AUGMENTS|USES]-(next:Job) | next.id] AS waiting

// name: add_job_chunk
MATCH (job:Job {id: $job})
CREATE (job)-[:HOLDS]->(chunk:Chunk) SET chunk = $chunk

// name: release_lost_jobs
// Jobs whose process is known to have died, or whose lease ran out, go back or fail at the cap.
MATCH (job:Job {state: 'running'})
WHERE $deaths[job.delivery] IS NOT NULL OR ($expire AND job.lease_until < datetime())
SET job.touched = true REMOVE job.touched
WITH job, $deaths[job.delivery] AS death
WHERE job.state = 'running' AND (death IS NOT NULL OR job.lease_until < datetime())
WITH job, job.attempt >= $max_attempts AS spent, coalesce(death, $silence) AS reason
SET job.state = CASE WHEN spent THEN 'failed' ELSE 'queued' END,
    job.finished_at = CASE WHEN spent THEN datetime() END,
    job.error = CASE WHEN spent THEN 'Gave up after ' + job.attempt + ' attempts. ' + reason END
REMOVE job.lease_until, job.delivery, job.stage, job.progress
RETURN job.id AS id, job.state AS state, reason

// name: cancel_jobs
UNWIND $ids AS id
MATCH (job:Job {id: id})
SET job.touched = true REMOVE job.touched
WITH job WHERE job.state IN ['queued', 'running']
SET job.state = 'cancelled', job.finished_at = datetime(), job.error = $reason
REMOVE job.lease_until, job.delivery, job.stage, job.progress

// name: mark_untidy
MATCH (lab:Lab) SET lab.untidy = true
