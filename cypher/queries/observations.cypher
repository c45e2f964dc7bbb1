// What the bench said about a protein and its interactions, newest first.
// $protein (protein): An id, symbol or alias.
MATCH (p:Protein)-[o:OBSERVED]-(other)
WHERE (p.id IN $protein OR p.symbol IN $protein) AND o.withdrawn_at IS NULL
RETURN p.symbol AS symbol, other.symbol AS partner, o.outcome AS outcome, o.context AS context,
       o.note AS note, o.job AS job, o.author AS author, toString(o.at) AS at,
       o.readout AS readout, o.seen AS seen, o.expected AS expected
ORDER BY o.at DESC, o.id DESC
