/**
 * Keeps values in Redis for all instances, by rule 19 of the manual. Not for applications.
 *
 * <p>A ledger in Redis, which {@code ledger.lua} describes, stamps each written label. A value carries its labels, and
 * is checked against the ledger when it is stored and whenever it is read. Three things keep that right:
 *
 * <ol>
 *   <li>An instance sends all its steps in one order. So its own write precedes its next fetch. Until the write is
 *       announced, it also refuses any fetched value that rests on it: a peer may have derived that from its heap.
 *   <li>The link publishes each message in the step that stamps the message's labels. So an instance that hears of a
 *       write cannot fetch the old value, and knows up to which stamp its own heap is current. A load is judged from
 *       that stamp, since it may have read the heap.
 *   <li>Whenever a write may have missed the ledger, the ledger gets a new epoch. That voids every value, and has each
 *       instance clear its heap.
 * </ol>
 */
@NullMarked
package dev.lru.shared;

import org.jspecify.annotations.NullMarked;
