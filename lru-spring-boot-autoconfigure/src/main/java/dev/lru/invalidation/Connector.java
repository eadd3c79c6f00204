package dev.lru.invalidation;

import java.time.Duration;

/** Opens connections to the channel that an application's instances share. */
public interface Connector {

    /** The channel's name. */
    String channel();

    /** Connects, or throws within seconds. One thread at a time calls this. */
    Connection connect();

    /** Ends the connector's threads, until the next {@link #connect}. */
    void release();

    /** One connection, used by one thread. It never changes its server: after any failure it is replaced. */
    interface Connection extends AutoCloseable {

        /**
         * Returns if the server is the one on which every instance meets.
         *
         * @throws WrongServerException if it is not, or may not be
         */
        void verifyServer(Duration timeout);

        /** Subscribes to the channel, and throws if that is not confirmed in time. */
        void subscribe(Subscriber subscriber, Duration timeout);

        /** Throws if the server has ended the subscription. */
        default void requireSubscription() {}

        /** Publishes to every subscriber, this one included, and throws if that is not confirmed in time. */
        void publish(byte[] message, Duration timeout);

        /** Closes without waiting for an answer from the server. */
        @Override
        void close();
    }

    /** Called in the order of events on the channel. Never blocks. */
    interface Subscriber {

        /** The subscription has begun; what was published before it may be lost. */
        void subscribed();

        void received(byte[] message);

        /** The subscription has ended, and {@link Connection#requireSubscription} will throw. */
        void disconnected();
    }

    /** The server answers, and echoes messages, but other instances may be using another. */
    final class WrongServerException extends RuntimeException {

        private static final long serialVersionUID = 1;

        public WrongServerException(String reason) {
            super(reason);
        }
    }
}
