package dev.lru.invalidation;

/** What the link counts. */
public enum LinkEvent {
    /** Redis accepted a message, heartbeats included. */
    MESSAGE_SENT,
    /** A message came from another instance, heartbeats included. */
    MESSAGE_RECEIVED,
    /** A message was malformed, oversized or of an unknown format. */
    MESSAGE_REJECTED,
    /** Redis accepted the eviction of one key. */
    KEY_SENT,
    /** Another instance's eviction of one key was applied. */
    KEY_RECEIVED,
    /** Redis accepted the eviction of one tag. */
    TAG_SENT,
    /** Another instance's eviction of one tag was applied. */
    TAG_RECEIVED,
    /** Messages went missing. */
    GAP,
    /** A written key had no stable form, so the others were told to distrust its cache. */
    UNSTABLE_KEY,
    /** The outbound queue was full, so the keys of the busiest caches, or the tags, became clears. */
    COLLAPSE,
    /** Every local cache was cleared, because an eviction may have been missed. */
    SAFETY_CLEAR
}
