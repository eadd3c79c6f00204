package dev.lru.invalidation.redis;

import dev.lru.invalidation.Connector.WrongServerException;
import java.time.Duration;

/**
 * Picks the one server on which all instances meet. Any server echoes what is published on it, but a replica passes it
 * to nobody, and neither does a former master or a cluster node that is cut from its peers.
 */
interface Topology {

    /** Connects to what seems to be the meeting server. */
    Server open();

    /** Throws {@link WrongServerException} unless this is the meeting server now. */
    void verify(Server server, Duration timeout);
}
