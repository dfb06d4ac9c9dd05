module ciphergauge/worker

go 1.19
