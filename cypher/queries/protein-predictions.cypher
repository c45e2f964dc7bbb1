// Every interaction predicted for a protein, with the jobs that predicted it.
// $protein (protein): An id, symbol or alias.
MATCH (p:Protein)-[r:PREDICTED]-(partner:Protein)
WHERE (p.id IN $protein OR p.symbol IN $protein) AND EXISTS { (:Job {id: r.job}) }
WITH p, partner, collect(DISTINCT r.job) AS jobs, collect(DISTINCT r.method) AS methods,
     min(r.rank) AS best_rank,
     collect(DISTINCT CASE WHEN r.directed THEN startNode(r) END) AS actors
RETURN p.symbol AS symbol, partner.id AS partner, partner.symbol AS partner_symbol,
       size(jobs) AS job_count, best_rank, methods, jobs,
       p IN actors AS acts_on_partner, partner IN actors AS partner_acts_on_it
ORDER BY job_count DESC, best_rank, partner
