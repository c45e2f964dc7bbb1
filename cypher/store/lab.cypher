// name: schema_version
// The number of the last migration applied, or 0.
OPTIONAL MATCH (lab:Lab)
RETURN coalesce(max(lab.schema), 0) AS version

// name: set_schema_version
MERGE (lab:Lab {id: 'lab'})
SET lab.schema = $version

// name: await_indexes
CALL db.awaitIndexes(300)

// name: hold_database
// Returns who holds it, which is another while their time has not run out.
MERGE (service:Service {id: 'service'})
SET service.touched = true REMOVE service.touched
FOREACH (_ IN CASE WHEN service.holder <> $holder AND service.until > datetime() THEN [] ELSE [1] END |
  SET service.holder = $holder, service.code = $code,
      service.until = datetime() + duration({seconds: $seconds}))
RETURN service.holder AS holder

// name: other_service
MATCH (service:Service {id: 'service'}) WHERE service.until > datetime() AND service.code <> $code
RETURN service.code AS code, service.until AS until
