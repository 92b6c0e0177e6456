// For each of some lists of categories, the number of articles in any of them.
UNWIND $groups AS ids UNWIND ids AS id
MATCH (:Category {id: id, _mathkb: true})<-[:IN_CATEGORY]-(article)
RETURN ids[0] AS id, count(DISTINCT article) AS articles
