package dev.lru.invalidation.redis;

import dev.lru.invalidation.Connector.WrongServerException;
import java.time.Duration;

/**
 * Picks the one server on which all instances meet. Any server echoes what is published on it, but a replica passes it
 * to nobody, and neither does a former master or a cluster node that is cut from its peers.
 */
interface Topology {

    /** Connects to that server or, failing that, to one on which some instances may still be listening. */
    Server open();

    /** Throws {@link WrongServerException} unless this is that server now. */
    void verify(Server server, Duration timeout);
}
