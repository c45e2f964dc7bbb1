// Which of the lab's experiments switched a transcription factor or kinase on, or off.
// $protein (protein): An id, symbol or alias.
// $state (number, default 1): 1 for on, -1 for off, or 0 for those in which it did not change.
MATCH (job:Job)-[a:ACTIVITY]->(p:Protein)
WHERE (p.id IN $protein OR p.symbol IN $protein) AND a.state = $state
RETURN job.param_experiment AS experiment, a.contrast AS contrast, p.symbol AS symbol,
       a.score AS score, a.adjusted AS adjusted, a.drivers AS drivers, job.id AS job,
       COLLECT {
         MATCH (job)-[:IN_BATCH]->{0,1}(whole:Job {kind: 'mechanism'})
         WHERE whole.param_contrasts IS NULL RETURN whole.id
       } AS mechanisms
ORDER BY abs(score) DESC, job
