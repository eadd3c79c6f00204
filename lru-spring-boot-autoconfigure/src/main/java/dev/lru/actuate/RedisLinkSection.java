package dev.lru.actuate;

import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.LinkEvent;
import java.util.LinkedHashMap;
import java.util.Map;

/** The state of the link to the other instances, as the endpoint's {@code redis} member. */
public final class RedisLinkSection implements LruEndpointSection {

    private final InvalidationLink link;

    public RedisLinkSection(InvalidationLink link) {
        this.link = link;
    }

    @Override
    public String name() {
        return "redis";
    }

    @Override
    public Map<String, Object> describe() {
        Map<String, Object> state = new LinkedHashMap<>();
        state.put("state", link.isUp() ? "up" : "down");
        state.put("channel", link.channel());
        state.put("peers", link.peers());
        state.put("lagMillis", link.lag().toNanos() / 1e6);
        state.put("waiting", link.waiting());
        state.put("messagesSent", link.count(LinkEvent.MESSAGE_SENT));
        state.put("messagesReceived", link.count(LinkEvent.MESSAGE_RECEIVED));
        state.put("messagesRejected", link.count(LinkEvent.MESSAGE_REJECTED));
        state.put("keysSent", link.count(LinkEvent.KEY_SENT));
        state.put("keysReceived", link.count(LinkEvent.KEY_RECEIVED));
        state.put("tagsSent", link.count(LinkEvent.TAG_SENT));
        state.put("tagsReceived", link.count(LinkEvent.TAG_RECEIVED));
        state.put("gaps", link.count(LinkEvent.GAP));
        state.put("unstableKeys", link.count(LinkEvent.UNSTABLE_KEY));
        state.put("collapses", link.count(LinkEvent.COLLAPSE));
        state.put("safetyClears", link.count(LinkEvent.SAFETY_CLEAR));
        return state;
    }
}
