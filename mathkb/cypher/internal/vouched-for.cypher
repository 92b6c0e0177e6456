// For some publications, the node if there is one, and a voucher if there is any.
UNWIND $values AS id
RETURN id, COLLECT { MATCH (found:MathKBPublication {id: id, _mathkb: true}) RETURN properties(found) } AS stored,
       COLLECT { MATCH (voucher:MathKBVoucher {publication: id, _mathkb: true}) RETURN voucher.id LIMIT 1 } AS vouchers
