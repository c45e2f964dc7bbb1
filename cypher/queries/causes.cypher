// The lab's experiments of which a protein is a likely cause, with the evidence.
// $protein (protein): An id, symbol or alias.
MATCH (job:Job)-[u:UPSTREAM]->(p:Protein)
WHERE (p.id IN $protein OR p.symbol IN $protein) AND u.confidence >= 0.01
RETURN job.param_experiment AS experiment, u.contrast AS contrast, p.symbol AS symbol,
       sign(u.score) AS state, u.confidence AS confidence, u.stands_out AS stands_out,
       u.resembles AS resembles, u.shared_genes AS shared_genes, job.id AS job
ORDER BY confidence DESC, job
