package dev.lru.invalidation.redis;

import dev.lru.invalidation.Connector.WrongServerException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The instances meet on the master that owns the channel's hash slot, so no message depends on the cluster bus. Sharded
 * pub/sub would do the same, but needs Redis 7. Everything is read from {@code CLUSTER
 * NODES}, which every user of a cluster client is allowed.
 */
final class Cluster implements Topology {

    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(3);

    private final LinkClient client;
    private final List<RedisURI> seeds;
    private final int slot;
    private List<RedisURI> addresses;
    private int next;

    Cluster(LinkClient client, List<RedisURI> seeds, byte[] channel) {
        this.client = client;
        this.seeds = seeds;
        this.addresses = seeds;
        this.slot = SlotHash.getSlot(channel);
    }

    @Override
    public Server open() {
        for (int untried = addresses.size() - 1; ; untried--) {
            // Each attempt starts at another node, since a node that is cut from its peers may name the wrong owner.
            RedisURI address = addresses.get(next % addresses.size());
            next = (next + 1) % addresses.size();
            try {
                return client.open(ownerNamedBy(address));
            } catch (RedisException failure) {
                if (untried == 0 || Thread.currentThread().isInterrupted()) {
                    throw failure;
                }
            }
        }
    }

    private RedisURI ownerNamedBy(RedisURI address) {
        try (Server asked = client.open(address)) {
            List<RedisClusterNode> nodes = nodesSeenBy(asked, ANSWER_TIMEOUT);
            remember(nodes);
            // A node may not know the address under which it is reached.
            return ownerAmong(nodes)
                    .filter(owner -> !owner.is(NodeFlag.MYSELF))
                    .flatMap(this::addressOf)
                    .orElse(address);
        }
    }

    /** The seeds may all have been replaced by the time that the link reconnects. */
    private void remember(List<RedisClusterNode> nodes) {
        Map<String, RedisURI> byName = new LinkedHashMap<>();
        seeds.forEach(seed -> byName.put(Server.nameOf(seed), seed));
        nodes.stream()
                .sorted(Comparator.comparing(RedisClusterNode::getNodeId))
                .flatMap(node -> addressOf(node).stream())
                .forEach(address -> byName.putIfAbsent(Server.nameOf(address), address));
        addresses = new ArrayList<>(byName.values());
    }

    @Override
    public void verify(Server server, Duration timeout) {
        List<RedisClusterNode> nodes = nodesSeenBy(server, timeout);
        Optional<RedisClusterNode> owner = ownerAmong(nodes);
        if (owner.filter(node -> node.is(NodeFlag.MYSELF)).isEmpty()) {
            throw new WrongServerException("the channel's hash slot " + slot + " belongs to "
                    + owner.flatMap(this::addressOf).map(Server::nameOf).orElse("no node") + ", not to " + server);
        }
        // Redis's own rule: once a master has lost the majority of masters, they may give its slots to a replica.
        List<RedisClusterNode> masters = nodes.stream()
                .filter(node -> node.is(NodeFlag.UPSTREAM) && !node.hasNoSlots())
                .toList();
        long reachable = masters.stream()
                .filter(node -> !node.is(NodeFlag.FAIL) && !node.is(NodeFlag.EVENTUAL_FAIL))
                .count();
        if (2 * reachable <= masters.size()) {
            throw new WrongServerException(server + " is cut off from the majority of its cluster");
        }
    }

    private static List<RedisClusterNode> nodesSeenBy(Server server, Duration timeout) {
        return ClusterPartitionParser.parse(server.clusterNodes(timeout)).getPartitions();
    }

    private Optional<RedisClusterNode> ownerAmong(List<RedisClusterNode> nodes) {
        return nodes.stream()
                .filter(node -> node.is(NodeFlag.UPSTREAM) && node.hasSlot(slot))
                .findFirst();
    }

    private Optional<RedisURI> addressOf(RedisClusterNode node) {
        return Optional.ofNullable(node.getUri())
                .map(uri -> Server.addressLike(seeds.get(0), uri.getHost(), uri.getPort()));
    }
}
