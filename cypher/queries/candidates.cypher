// The newest candidates to test that were drawn from a job or batch.
// $job (job): The id of that job or batch, or of the candidates job.
MATCH (:Job {id: $job})<-[:IN_BATCH]-{0,1}()<-[:USES]-{0,1}(job:Job)
WHERE job.kind = 'candidates' AND job.state + '' = 'succeeded'
WITH job ORDER BY job.submitted_at DESC LIMIT 1
MATCH (job)-[:PROPOSES]->(c:Candidate)
RETURN c.kind AS kind, c.rank AS rank,
       COLLECT {
         MATCH (c)-[i:INVOLVES]->(p) RETURN coalesce(i.former_head_symbol, p.symbol) AS symbol ORDER BY symbol
       } AS proteins,
       c.score AS score, c.votes AS votes, c.robustness AS robustness, c.specificity AS specificity,
       c.status AS status, c.location AS location, c.evidence AS evidence,
       c.owed AS owed, c.supported AS supported, c.novelty AS novelty, c.observed AS observed,
       c.reason AS reason, c.purpose AS purpose, c.expected AS expected, c.compounds AS compounds
ORDER BY kind DESC, rank
