package dev.lru.invalidation;

import java.time.Duration;

/** Opens connections to the channel that an application's instances share. */
public interface Connector {

    /** The channel's name. */
    String channel();

    /** Connects, for however long that takes, or throws. Several threads may call this at once. */
    Connection connect();

    /** One connection, used by one thread. After any failure it is closed and replaced. */
    interface Connection extends AutoCloseable {

        /** Subscribes to the channel, and throws if that is not confirmed in time. */
        void subscribe(Subscriber subscriber, Duration timeout);

        /** Publishes to every subscriber, this one included, and throws if that is not confirmed in time. */
        void publish(byte[] message, Duration timeout);

        /** Closes without waiting for an answer from the server. */
        @Override
        void close();
    }

    /** Called in the order of events on the channel. Never blocks. */
    interface Subscriber {

        /** A subscription has begun, or begun again; what was published before it may be lost. */
        void subscribed();

        void received(byte[] message);
    }
}
