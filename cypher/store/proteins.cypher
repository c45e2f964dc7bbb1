// What jobs have to say about one protein.

// name: jobs_adding_protein
MATCH (:Protein {organism: $organism, id: $protein})<-[i:INCLUDES {role: 'intermediate'}]-(job:Job)
WHERE
// include: stands_alone
WITH job, i ORDER BY job.submitted_at DESC
RETURN count(job) AS count,
       collect(job {.id, .method, .pathway, .interactome, .owner, state: i.state,
                    submitted_at: toString(job.submitted_at)})[..$limit] AS jobs

// name: predicted_partners
MATCH (:Protein {organism: $organism, id: $protein})-[r:PREDICTED]-(partner)
RETURN partner.id AS protein, partner.symbol AS symbol, count(DISTINCT r.job) AS jobs,
       collect(DISTINCT r.method) AS methods
ORDER BY jobs DESC, symbol LIMIT $limit

// name: jobs_given_protein
MATCH (:Protein {organism: $organism, id: $protein})<-[r:SOURCE|TARGET|INCLUDES]-(job:Job)
WHERE job.kind = 'reconstruction' AND (type(r) <> 'INCLUDES' OR r.value IS NOT NULL)
WITH DISTINCT job
RETURN job.id AS id ORDER BY job.submitted_at DESC LIMIT $limit

// name: contrasts_of_protein
MATCH (:Protein {organism: $organism, id: $protein})<-[r:MEASURED|ACTIVITY]-(job)
RETURN CASE WHEN r:ACTIVITY THEN 'activity' WHEN job:Job THEN 'job' ELSE 'experiment' END AS kind,
       job.id AS name,
       CASE type(r) WHEN 'ACTIVITY' THEN 'its inferred activity' ELSE 'its value' END
         + coalesce(' at ' + nullIf(r.site, ''), '') + ' in ' + r.contrast AS what,
       coalesce(r.value, r.score) AS value
ORDER BY job.submitted_at DESC, what LIMIT $limit
