package dev.lru.intercept;

import static java.util.Objects.requireNonNull;

import dev.lru.freshness.Call;
import dev.lru.freshness.Hit;
import dev.lru.intercept.FirstLook.Unanswered;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.util.context.ContextView;

/**
 * The publisher for a first look's hit. Most subscribers simply get the value. One that is in a transaction, or part of
 * another load, gets the {@link ReactiveCall} that would have found it.
 */
final class ReactiveHit {

    private final Plan plan;
    private final MethodInvocation method;
    private final Object target;
    private final Unanswered known;
    private final Hit hit;

    ReactiveHit(Plan plan, MethodInvocation method, Object target, Unanswered known) {
        this.plan = plan;
        this.method = method;
        this.target = target;
        this.known = known;
        hit = requireNonNull(known.hit());
    }

    Object publisher() {
        Publisher<Object> publisher = ReactiveCall.defer(plan.returnsMany, this::forSubscriber);
        return plan.adapter == null ? publisher : plan.adapter.fromPublisher(publisher);
    }

    static boolean needsNoChecks(Hit hit, ContextView subscriber) {
        return !subscriber.hasKey(Call.class) && Reactive.transactionOf(subscriber, hit.freshness()) == null;
    }

    private Publisher<Object> forSubscriber(ContextView context) {
        Object value = hit.value();
        if (needsNoChecks(hit, context)) {
            return ReactiveCall.publish(plan.returnsMany, value);
        }
        Invocation call = new Invocation(plan, method, target, hit.start(), false);
        call.addLookup(hit);
        @Nullable Object[] args = method.getArguments();
        ReactiveCall whole = new ReactiveCall(call.with(new SingleWork(call, args, plan.steps(target, args, known))));
        return whole.toPublisher(whole.hit(value));
    }
}
