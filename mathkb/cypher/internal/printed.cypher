// Those of the articles whose journal reference some entry gives beyond doubt.
UNWIND $values AS article
CALL (article) { MATCH (voucher:MathKBVoucher {known: article, _mathkb: true}) RETURN voucher LIMIT 1 }
RETURN article
