// A member's claim on a job is their SUBMITTED relationship. It is `direct` unless they asked for
// the job only as a part of another. A reader's claim on a question `holds` nothing in the lab.

// name: add_claims
// On stored jobs that a submission reuses. One that waits takes the more urgent of two priorities.
MATCH (user:User {name: $member})
UNWIND $jobs AS given
MATCH (job:Job {id: given.id})
SET job.touched = true REMOVE job.touched
MERGE (user)-[claim:SUBMITTED]->(job)
ON CREATE SET claim.submitted_at = datetime(), claim.tags = [], claim.direct = false
SET claim.direct = claim.direct OR given.id = $whole, claim.cancelled = false, claim.holds = $holds,
    claim.tags = claim.tags + [tag IN $tags WHERE NOT tag IN claim.tags]
WITH job, given, job.state = 'queued' AND given.priority < job.priority AS hastened
FOREACH (_ IN CASE WHEN hastened THEN [1] ELSE [] END | SET job.priority = given.priority)
RETURN count(*) AS written, collect(CASE WHEN hastened THEN job.id END) AS hastened

// name: add_note
// A script that is run twice brings the same note, which must not displace a later one.
MATCH (author:User {name: $author}), (:User {name: $member})-[claim:SUBMITTED]->(job:Job {id: $job})
SET job.touched = true REMOVE job.touched
WITH * WHERE coalesce(claim.note, '') <> $text
  AND NOT ($only_new AND EXISTS { (job)<-[:ABOUT]-(:Note {claimant: $member, text: $text}) })
CREATE (author)-[:WROTE]->(:Note {
  text: $text, author: $author, claimant: $member, written_at: datetime()
})-[:ABOUT]->(job)
SET claim.note = nullIf($text, '')

// name: change_tags
MATCH (:User {name: $member})-[claim:SUBMITTED]->(job:Job {id: $job})
SET job.touched = true REMOVE job.touched
SET claim.tags = [tag IN claim.tags WHERE NOT tag IN $remove_tags + $add_tags] + $add_tags

// name: show_first_claims
// A job's owner, note and tags are those of its first claimant.
UNWIND $ids AS id
MATCH (job:Job {id: id})
WITH job, head(COLLECT {
  MATCH (user:User)-[claim:SUBMITTED]->(job) WITH user, claim ORDER BY claim.submitted_at
  RETURN claim {owner: user.name, .note, .tags}
}) AS first
SET job.owner = coalesce(first.owner, job.owner), job.note = first.note,
    job.tags = coalesce(first.tags, [])

// name: job_notes
MATCH (:Job {id: $job})<-[:ABOUT]-(note:Note)
RETURN note.author AS author, note.text AS text, toString(note.written_at) AS written_at
ORDER BY note.written_at

// name: related_jobs
// One row for all of them, which travels much faster than a row for each.
UNWIND $ids AS id
MATCH (job:Job {id: id})
RETURN collect([
  job.id, job.kind, job.state,
  [(user:User)-[claim:SUBMITTED]->(job) | [user.name, claim.direct, claim.cancelled, claim.holds]],
  [(job)<-[:IN_BATCH]-(part:Job) | part.id], [(job)-[:AUGMENTS|USES]->(input:Job) | input.id],
  [(job)-[:IN_BATCH]->(whole:Job) | whole.id], [(job)<-[:AUGMENTS|USES]-(reader:Job) | reader.id]
]) AS jobs

// name: cancel_claims
UNWIND $claims AS given
MATCH (job:Job {id: given[0]})<-[claim:SUBMITTED]-(user) WHERE user.name + '' = given[1]
SET claim.cancelled = true

// name: remove_claims
UNWIND $claims AS given
MATCH (job:Job {id: given[0]})<-[claim:SUBMITTED]-(user) WHERE user.name + '' = given[1]
DELETE claim
FOREACH (note IN [(job)<-[:ABOUT]-(note:Note {claimant: given[1]}) | note] | DETACH DELETE note)

// name: discard_jobs
// They are gone at once for all that looks for a job. What they wrote is cleared away afterwards.
UNWIND $ids AS id
MATCH (job:Job {id: id})
REMOVE job:Job SET job:Discarded

// name: discarded_jobs
MATCH (job:Discarded)
WITH job LIMIT $limit
RETURN collect(job.id) AS ids

// name: clear_job
// The job, its result, and what it wrote about the jobs that it read.
MATCH (job:Discarded {id: $job})
SET job.touched = true
WITH job
CALL (job) { MATCH ()-[r:PREDICTED {job: job.id}]->() DELETE r }
CALL (job) {
  MATCH (job)-[:USES]->()-[:FOUND]->{0,1}()-[r:!INCLUDES&!STEP&!FOUND {by: job.id}]->() DELETE r
}
CALL (job) { MATCH (job)-[:ASKED|HOLDS|FOUND|PROPOSES]->(owned) DETACH DELETE owned }
CALL (job) { MATCH (job)<-[:ABOUT]-(note:Note) DETACH DELETE note }
DETACH DELETE job
