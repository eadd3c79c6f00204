package dev.lru.invalidation.redis;

import io.lettuce.core.RedisURI;
import java.time.Duration;

/** The instances meet at the configured address, for as long as a master is there. */
final class Standalone implements Topology {

    private final LinkClient client;
    private final RedisURI address;
    private final MasterRole role = new MasterRole();

    Standalone(LinkClient client, RedisURI address) {
        this.client = client;
        this.address = address;
    }

    @Override
    public Server open() {
        return client.open(address);
    }

    @Override
    public void verify(Server server, Duration timeout) {
        role.verify(server, timeout);
    }
}
