"""Pools of threads and of processes that have nothing to do."""
import concurrent.futures
import multiprocessing
import time

with multiprocessing.get_context("fork").Pool(2), concurrent.futures.ThreadPoolExecutor(1) as threads:
    threads.submit(int).result()
    time.sleep(0.6)
