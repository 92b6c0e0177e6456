// The parts, cases and instances of some concepts, and the terms that a user has said they are.
UNWIND $qids AS qid
MATCH (:Concept {qid: qid, _mathkb: true})<-[relation:SUBCLASS_OF|INSTANCE_OF|PART_OF|SAME_AS]-(narrower {_mathkb: true})
RETURN coalesce(narrower.qid, 'term:' + narrower.id) AS qid, coalesce(narrower.label, narrower.name) AS label,
       type(relation) AS relation
ORDER BY label, qid
