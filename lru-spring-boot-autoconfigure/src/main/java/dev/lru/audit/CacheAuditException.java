package dev.lru.audit;

import java.util.List;

/** Stops start-up for cache annotations that are certain to give wrong results. */
public final class CacheAuditException extends RuntimeException {

    private static final long serialVersionUID = 1;

    CacheAuditException(List<Finding> findings) {
        super("These cache annotations cannot give right results:" + Finding.list(findings));
    }
}
