"""Pools of threads and of processes that have nothing to do."""
import concurrent.futures
import multiprocessing
import os
import time

with multiprocessing.get_context("fork").Pool(2) as pool, concurrent.futures.ThreadPoolExecutor(1) as threads:
    # mx has found the processes when it has answered twice.
    pool.apply(os.system, ["mx resume; mx resume"])
    threads.submit(int).result()
    time.sleep(0.6)
