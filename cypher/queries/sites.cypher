// A protein's phosphosites: what each does, which enzymes act on it, and what the lab measured.
// $protein (protein): An id, symbol or alias.
MATCH (p:Protein)
WHERE p.id IN $protein OR p.symbol IN $protein
CALL (p) {
  MATCH (p)-[:HAS_SITE]->(s:Site)
  RETURN s
  UNION
  MATCH (s:Site {organism: p.organism, protein: p.id})
  RETURN s
}
OPTIONAL MATCH (e:Experiment)-[m:MEASURED_SITE]->(s)
RETURN p.symbol AS symbol, s.name AS site, s.window AS window,
       head(COLLECT { MATCH (p)-[h:HAS_SITE]->(s) RETURN h.effect }) AS effect,
       COLLECT {
         MATCH (k:Protein)-[:REGULATES {site: s.name}]->(p)
         RETURN DISTINCT k.symbol AS enzyme ORDER BY enzyme
       } AS enzymes,
       e.name AS experiment, m.contrast AS contrast, m.value AS value, m.kind AS kind
ORDER BY symbol, s.position, site, experiment, contrast
