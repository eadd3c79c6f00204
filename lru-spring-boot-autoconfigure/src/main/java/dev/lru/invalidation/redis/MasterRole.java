package dev.lru.invalidation.redis;

import dev.lru.invalidation.Connector.WrongServerException;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Asks a server whether it is a master. A write would tell too, but needs a key that an ACL may deny. */
final class MasterRole {

    private static final Log logger = LogFactory.getLog(MasterRole.class);

    private boolean warned;

    void verify(Server server, Duration timeout) {
        String role = server.hello("role", timeout);
        try {
            role = role != null ? role : server.ask(timeout, CommandType.ROLE).get(0);
        } catch (RedisCommandExecutionException refused) {
            warnOnce(server, refused);
        }
        if ("replica".equals(role) || "slave".equals(role)) {
            throw new WrongServerException(server + " is a replica, which passes no message to its master");
        }
    }

    /** Some proxies know neither command, and hide their replicas. */
    private void warnOnce(Server server, RedisCommandExecutionException refused) {
        if (!warned) {
            warned = true;
            logger.warn(server + " answers neither HELLO nor ROLE (" + refused.getMessage()
                    + "), so cache invalidation takes it for a master, and will not notice a failover. Allow ROLE.");
        }
    }
}
