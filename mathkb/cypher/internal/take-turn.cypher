// Lock the store's node until this transaction ends.
MATCH (store:MathKBStore {id: 'store', _mathkb: true}) SET store.turn = true REMOVE store.turn
RETURN store.format AS format
