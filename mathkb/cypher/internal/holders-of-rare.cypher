// The same, found from the concepts and terms. That is quicker unless many nodes link to them.
CALL () {
  UNWIND $qids AS qid MATCH (concept:Concept {qid: qid, _mathkb: true}) RETURN concept
  UNION ALL
  UNWIND $terms AS id MATCH (concept:Term {id: id, _mathkb: true}) RETURN concept
}
MATCH (concept)<-[link:EXPRESSES|DENOTES|HAS_TERM]-(holder)
WITH holder, link, concept WHERE holder.article IN $ids AND holder._mathkb AND NOT holder:MathKBSetAside
<<holding-results>>
