// How often a job's proteins, and its interactions, appear under noise and for random inputs.
// $job (job): The id of the job that was tested.
MATCH (:Job {id: $job})-[d:DOUBTED]->(p:Protein) WHERE d.test <> 'support'
RETURN coalesce(d.former_head, p.id) AS protein, coalesce(d.former_head_symbol, p.symbol) AS symbol,
       d.head AS partner,
       avg(CASE d.test WHEN 'robustness' THEN d.frequency END) AS under_noise,
       avg(CASE d.test WHEN 'specificity' THEN d.frequency END) AS by_chance
ORDER BY partner IS NOT NULL, under_noise DESC, by_chance, protein, partner
