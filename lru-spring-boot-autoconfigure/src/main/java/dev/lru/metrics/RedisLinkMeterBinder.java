package dev.lru.metrics;

import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.LinkEvent;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;

/** The meters of the link to the other instances. */
public final class RedisLinkMeterBinder implements MeterBinder {

    private static final String MESSAGES = "Invalidation messages, heartbeats included";
    private static final String KEYS = "Evictions of single keys";
    private static final String TAGS = "Evictions of tags";

    private final InvalidationLink link;

    public RedisLinkMeterBinder(InvalidationLink link) {
        this.link = link;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("lru.redis.up", link, each -> each.isUp() ? 1 : 0)
                .description("1 while this instance is in touch with Redis, else 0")
                .register(registry);
        Gauge.builder("lru.redis.peers", link, InvalidationLink::peers)
                .description("Other instances heard from")
                .register(registry);
        Gauge.builder("lru.redis.waiting", link, InvalidationLink::waiting)
                .description("Evictions that Redis has not yet confirmed")
                .register(registry);
        TimeGauge.builder(
                        "lru.redis.lag",
                        link,
                        TimeUnit.NANOSECONDS,
                        each -> each.lag().toNanos())
                .description(
                        "The last message's round trip or, while out of touch, the time since it was last in touch")
                .register(registry);

        counter("messages", LinkEvent.MESSAGE_SENT, MESSAGES, "result", "sent").register(registry);
        counter("messages", LinkEvent.MESSAGE_RECEIVED, MESSAGES, "result", "received")
                .register(registry);
        counter("messages", LinkEvent.MESSAGE_REJECTED, MESSAGES, "result", "rejected")
                .register(registry);
        counter("keys", LinkEvent.KEY_SENT, KEYS, "result", "sent").register(registry);
        counter("keys", LinkEvent.KEY_RECEIVED, KEYS, "result", "received").register(registry);
        counter("tags", LinkEvent.TAG_SENT, TAGS, "result", "sent").register(registry);
        counter("tags", LinkEvent.TAG_RECEIVED, TAGS, "result", "received").register(registry);
        counter("gaps", LinkEvent.GAP, "Times that messages went missing").register(registry);
        counter("unstable.keys", LinkEvent.UNSTABLE_KEY, "Writes sent as a clear, as their key has no stable form")
                .register(registry);
        counter("collapses", LinkEvent.COLLAPSE, "Times that the full outbound queue turned evictions into a clear")
                .register(registry);
        counter("safety.clears", LinkEvent.SAFETY_CLEAR, "Clears of every cache, as an eviction may have been missed")
                .register(registry);
    }

    private FunctionCounter.Builder<InvalidationLink> counter(
            String name, LinkEvent event, String description, String... tags) {
        return FunctionCounter.builder("lru.redis." + name, link, each -> each.count(event))
                .description(description)
                .tags(tags);
    }
}
