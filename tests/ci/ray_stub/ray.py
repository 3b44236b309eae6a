"""Stands in for Ray in tests of the driver's own logic. Tasks run in this process, oldest first."""

import functools
import os
import types


class RayError(Exception):
    pass


exceptions = types.SimpleNamespace(RayError=RayError)


def init(address, runtime_env):
    os.chdir(runtime_env["working_dir"])


def shutdown():
    pass


def remote(**_options):
    return lambda function: types.SimpleNamespace(remote=functools.partial(functools.partial, function))


def wait(tasks):
    return tasks[:1], tasks[1:]


def get(task):
    try:
        return task()
    except Exception as error:
        raise RayError(error) from error
