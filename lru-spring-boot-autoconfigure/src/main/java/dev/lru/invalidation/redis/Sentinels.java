package dev.lru.invalidation.redis;

import dev.lru.invalidation.Connector.WrongServerException;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * The instances meet on the master that the Sentinels name. A former master calls itself master until a Sentinel
 * reaches it, and a Sentinel that is cut off with it goes on naming it. So a Sentinel needs a majority to be believed.
 */
final class Sentinels implements Topology {

    /** Short, so that a silent Sentinel leaves time to ask another. */
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(1);

    private final LinkClient client;
    private final RedisURI settings;
    private final MasterRole role = new MasterRole();
    private int next;
    private @Nullable Server sentinel;

    Sentinels(LinkClient client, RedisURI settings) {
        this.client = client;
        this.settings = settings;
    }

    @Override
    public Server open() {
        return client.open(askAny(this::masterNamedBy));
    }

    @Override
    public void verify(Server server, Duration timeout) {
        role.verify(server, timeout);
        String master = Server.nameOf(askAny(asked -> {
            requireMajority(asked);
            return masterNamedBy(asked);
        }));
        if (!master.equals(server.toString())) {
            throw new WrongServerException("the Sentinels name " + master + " as master, not " + server);
        }
    }

    /** Asks the Sentinel that answered last, and then each on a new socket, until one answers. */
    private RedisURI askAny(Function<Server, RedisURI> question) {
        List<RedisURI> addresses = settings.getSentinels();
        int untried = addresses.size();
        while (true) {
            try {
                if (sentinel == null) {
                    untried--;
                    next = (next + 1) % addresses.size();
                    sentinel = client.open(addresses.get(next));
                }
                return question.apply(sentinel);
            } catch (RedisException failure) {
                dropSentinel();
                if (Thread.currentThread().isInterrupted()) {
                    throw failure;
                } else if (untried == 0) {
                    throw new WrongServerException("no Sentinel can tell which server is master: "
                            + NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
                }
            }
        }
    }

    private RedisURI masterNamedBy(Server asked) {
        String name = settings.getSentinelMasterId();
        List<String> reply = asked.ask(ANSWER_TIMEOUT, CommandType.SENTINEL, "get-master-addr-by-name", name);
        if (reply.size() != 2) {
            throw new RedisException(asked + " knows no master named " + name);
        }
        return Server.addressLike(settings, reply.get(0), Integer.parseInt(reply.get(1)));
    }

    private void requireMajority(Server asked) {
        try {
            asked.ask(ANSWER_TIMEOUT, CommandType.SENTINEL, "ckquorum", settings.getSentinelMasterId());
        } catch (RedisCommandExecutionException refused) {
            // A user who may not ask this is left with the Sentinel's word.
            if (String.valueOf(refused.getMessage()).startsWith("NOQUORUM")) {
                throw refused;
            }
        }
    }

    private void dropSentinel() {
        if (sentinel != null) {
            sentinel.close();
            sentinel = null;
        }
    }
}
