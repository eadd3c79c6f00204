package dev.lru.compatibility

import org.springframework.cache.annotation.Cacheable
import org.springframework.stereotype.Service
import reactor.core.publisher.Mono

/** Each function fails for a null text. */
@Service
open class QuoteResults {

    @Cacheable("quotes", key = "#id")
    open fun find(id: Int, text: String?): Result<String> = resultOf(text)

    @Cacheable("quotes", key = "#id", sync = true)
    open fun findOnce(id: Int, text: String?): Result<String> = resultOf(text)

    /** A nullable Result stays boxed on the JVM. */
    @Cacheable("quotes", key = "#id")
    open fun findBoxed(id: Int, text: String?): Result<String?>? = resultOf(text)

    @Cacheable("quotes", key = "#id")
    open fun findMono(id: Int, text: String?): Mono<Result<String>> = Mono.just(resultOf(text))
}

private fun resultOf(text: String?) = runCatching { checkNotNull(text) }

/** Lets Java call the functions, whose JVM names are mangled. Each gives the text, or "failed". */
@Service
class QuoteResultCalls(private val quotes: QuoteResults) {

    fun find(text: String?) = quotes.find(1, text).getOrDefault("failed")

    fun findOnce(text: String?) = quotes.findOnce(1, text).getOrDefault("failed")

    fun findBoxed(text: String?) = quotes.findBoxed(1, text)?.getOrDefault("failed")

    fun findMono(text: String?) = quotes.findMono(1, text).map { it.getOrDefault("failed") }.block()
}
