// How some entries name their works.
UNWIND $ids AS id MATCH (reference:Reference {id: id, _mathkb: true})
RETURN id, reference.text AS text, reference.title AS title, reference.arxiv AS arxiv, reference.doi AS doi
