// The mechanisms that have a protein up or down: on what basis, how surely, and what acts on it.
// $protein (protein): An id, symbol or alias.
MATCH (job:Job)-[i:INCLUDES]->(p:Protein)
WHERE (p.id IN $protein OR p.symbol IN $protein) AND i.state IN [1, -1]
  AND job.param_contrasts IS NULL
RETURN job.param_experiment AS experiment, job.param_contrast AS contrast, p.symbol AS symbol,
       i.state AS state, i.basis AS basis, i.confidence AS confidence, i.conflict AS conflict,
       i.onset AS onset, i.role AS role, i.score AS frequency,
       head(COLLECT {
         MATCH (cause)-[r:PREDICTED WHERE r.job = job.id]->(p)
         RETURN coalesce(cause.symbol, cause.id) ORDER BY r.score DESC
       }) AS cause,
       job.id AS job
ORDER BY coalesce(confidence, 0) DESC, frequency DESC, job
