package dev.lru.compatibility

import java.time.LocalDate
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import org.springframework.cache.annotation.Cacheable
import org.springframework.stereotype.Service

@JvmInline value class Cents(val amount: Long)

sealed interface Delivery {
    object Pickup : Delivery

    data class Post(val on: LocalDate) : Delivery
}

data class Basket(
    val lines: MutableList<String> = mutableListOf("tea"),
    val prices: Map<String, Cents> = buildMap { put("tea", Cents(150)) },
    val options: List<Delivery> = buildList { add(Delivery.Pickup); add(Delivery.Post(LocalDate.EPOCH)) },
    val coupons: Set<String> = emptySet(),
    val note: String? = null,
) {
    val total by lazy { prices.values.sumOf { it.amount } }
}

/** Its cache has copy=true. */
@Service
open class Baskets {

    @Cacheable("baskets", key = "'one'")
    open suspend fun one(loads: AtomicInteger): Basket = load(loads)

    @Cacheable("baskets", key = "'many'")
    open fun many(loads: AtomicInteger): Flow<Basket> = flow { emit(load(loads)) }
}

private fun load(loads: AtomicInteger) = Basket().also { loads.incrementAndGet() }

/** Lets Java call the functions. Each empties the basket that it gets, and tells whether that basket was as new. */
@Service
class BasketCalls(private val baskets: Baskets) {

    fun one(loads: AtomicInteger) = runBlocking { empty(baskets.one(loads)) }

    fun many(loads: AtomicInteger) = runBlocking { baskets.many(loads).map(::empty).toList().single() }

    private fun empty(basket: Basket) = (basket == Basket() && basket.total == 150L).also { basket.lines.clear() }
}
