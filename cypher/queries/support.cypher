// How much each of a job's proteins owes to the data, from the newest test of each kind.
// $job (job): The id of the job that was tested.
MATCH (:Job {id: $job})<-[:USES]-(test:Job {kind: 'support'}) WHERE test.state + '' = 'succeeded'
WITH test ORDER BY test.submitted_at DESC
WITH test.shuffle AS shuffle, collect(test)[0] AS test
MATCH (:Job {id: $job})-[d:DOUBTED {by: test.id}]->(p:Protein)
RETURN shuffle, test.p AS result_p, coalesce(d.former_head, p.id) AS protein,
       coalesce(d.former_head_symbol, p.symbol) AS symbol, d.frequency AS chance,
       d.owed AS owed, d.q AS q, d.supported AS supported
ORDER BY shuffle DESC, q, owed DESC, protein
