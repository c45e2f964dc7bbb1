// A gene's own value, or its phosphosites', in each of the lab's experiments.
// $protein (protein): An id, symbol or alias.
MATCH (source)-[m:MEASURED]->(p:Protein)
WHERE p.id IN $protein OR p.symbol IN $protein
RETURN coalesce(source.name, source.param_experiment) AS experiment, m.contrast AS contrast,
       p.symbol AS symbol, m.site AS site, m.value AS value, coalesce(m.kind, 'unstated') AS kind,
       CASE WHEN source:Job THEN source.id ELSE head(COLLECT {
         MATCH (:Version {id: m.dataset})<-[:PINS]-(snapshot), (job:Job {snapshot: snapshot.id})
         WHERE job.param_values = source.id
           AND m.contrast IN coalesce(job.param_contrasts, [job.param_contrast])
         RETURN job.id ORDER BY job.submitted_at
       }) END AS job
ORDER BY abs(value) DESC, job
