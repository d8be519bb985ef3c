package dev.sluice.contract.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LatencyBucketsTest {
    @Test
    void eachBucketEndsWhereTheNextBegins() {
        for (int bucket = 0; bucket < LatencyBuckets.COUNT - 1; bucket++) {
            long limit = LatencyBuckets.limitMicros(bucket);
            assertThat(LatencyBuckets.indexOf(limit - 1)).isEqualTo(bucket);
            assertThat(LatencyBuckets.indexOf(limit)).isEqualTo(bucket + 1);
        }
    }

    @Test
    void theOuterBucketsTakeEverythingBeyondThem() {
        assertThat(LatencyBuckets.indexOf(0)).isZero();
        assertThat(LatencyBuckets.indexOf(Long.MAX_VALUE)).isEqualTo(LatencyBuckets.COUNT - 1);
    }
}
