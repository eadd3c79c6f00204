package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.freshness.Call;
import dev.lru.freshness.Recheck;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The publisher of a {@link CheckedCall}. Its first subscriber runs the check, with its own context and transaction. */
final class CheckedPublisher {

    private final CheckedCall checked;
    private final Plan plan;
    private final ReactiveCall publishers;
    private final Recheck atTheCall;
    private final AtomicBoolean subscribed = new AtomicBoolean();

    CheckedPublisher(CheckedCall checked, Invocation call, Recheck atTheCall) {
        this.checked = checked;
        this.atTheCall = atTheCall;
        plan = call.plan;
        publishers = new ReactiveCall(call);
    }

    /** @param second is subscribed to only after a mismatch. Like {@code first}, it is {@code ABSENT} after a failure. */
    Object of(Object answer, @Nullable Object first, @Nullable Object second) {
        Publisher<Object> cached = publishers.toPublisher(answer);
        return publishers.adapt(context -> {
            Recheck check = subscribed.getAndSet(true)
                    ? null
                    : checked.begin(atTheCall.subscription(
                            Reactive.transactionOf(context, atTheCall.freshness),
                            context.getOrDefault(Call.class, null)));
            if (check == null) {
                return cached;
            }
            Mono<Publisher<Object>> chosen = outcomeOf(first, check)
                    .filter(value -> checked.differs(value.orElse(null)))
                    .flatMap(mismatch -> outcomeOf(second, check))
                    .map(value -> {
                        Object fresh = checked.confirm(check, value.orElse(null));
                        return fresh == ABSENT ? cached : ReactiveCall.publish(plan.returnsMany, fresh);
                    })
                    .defaultIfEmpty(cached);
            return plan.returnsMany ? chosen.flatMapMany(Flux::from) : chosen.flatMap(Mono::from);
        });
    }

    /** Never fails, and has {@code ABSENT} for a failure or for a stream that is too long to be stored. */
    private Mono<Optional<Object>> outcomeOf(@Nullable Object result, Recheck check) {
        if (result == ABSENT || result == null) {
            return Mono.just(Optional.of(ABSENT));
        }
        Publisher<Object> source = publishers.toPublisher(result);
        Mono<Object> whole = plan.returnsMany
                ? Flux.from(source)
                        .take(ReactiveCall.MOST_ELEMENTS + 1)
                        .collectList()
                        .map(all -> all.size() > ReactiveCall.MOST_ELEMENTS ? ABSENT : all)
                : Mono.from(source);
        return whole.onErrorReturn(ABSENT)
                .contextWrite(Context.of(Call.class, check))
                .singleOptional();
    }
}
