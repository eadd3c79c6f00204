package dev.lru.cache.internal;

import dev.lru.core.internal.Engine;
import java.util.ArrayList;
import java.util.List;

/** Is told what a {@link Call} would put or evict once its method has returned, and evicts that now. */
public final class LateWrites {

    private final Call call;
    private final List<Engine<Object, Object>> doubtful = new ArrayList<>();

    LateWrites(Call call) {
        this.call = call;
    }

    public void key(ViewCache cache, Object key) {
        evicting(cache).evict(key);
    }

    public void everyKey(ViewCache cache) {
        evicting(cache).clear();
    }

    /** A key that only the result will tell. */
    public void unknownKey(ViewCache cache) {
        doubtful.add(cache.direct().engine());
    }

    /** The caches that may still hold an old value, under an unknown key. */
    List<Engine<Object, Object>> doubtful() {
        return doubtful;
    }

    private Handle evicting(ViewCache cache) {
        return new Handle(cache, call, Handle.Role.EVICT, null);
    }
}
