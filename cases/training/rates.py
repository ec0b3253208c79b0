"""The helpers that step a scheduler, and return the optimizer's learning rate before each step."""

from opdiff.declare import helper

STEPS = 30

helper("""
def rates_by_step(rates):
    # float32, as MindSpore keeps its rates.
    return {f"step {count}": np.array(rate, "float32") for count, rate in enumerate(rates, 1)}
""")
helper("""
def resumed_scheduler(make_scheduler, optimizer, last_epoch):
    # An earlier scheduler leaves the optimizer as a checkpoint after `last_epoch` has it.
    if last_epoch >= 0:
        earlier = make_scheduler(optimizer, -1)
        for _ in range(last_epoch + 1):
            earlier.step()
    return make_scheduler(optimizer, last_epoch)
""")
helper("""
def torch_scheduled(make_scheduler, lr, last_epoch):
    optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr, momentum=0.9)
    optimizer.step()
    settings = optimizer.param_groups[0]
    scheduler = resumed_scheduler(make_scheduler, optimizer, last_epoch)
    return scheduler, lambda: (settings["lr"], settings["momentum"])
""")
helper("""
def mindspore_scheduled(make_scheduler, lr, last_epoch):
    weight = mindspore.Parameter(mindspore.Tensor(np.ones(1, "float32")), "weight")
    optimizer = mindspore.experimental.optim.SGD([weight], lr, momentum=0.9)
    settings = optimizer.param_groups[0]
    scheduler = resumed_scheduler(make_scheduler, optimizer, last_epoch)
    return scheduler, lambda: (float(settings["lr"]), settings["momentum"])
""")
helper("""
def paddle_scheduled(make_scheduler, lr, last_epoch):
    # Paddle's schedulers resume from the first rate, and read nothing from the optimizer.
    optimizer = paddle.optimizer.Momentum(lr, 0.9, [paddle.create_parameter([1], "float32")])
    scheduler = make_scheduler(optimizer, last_epoch)
    optimizer.set_lr_scheduler(scheduler)
    return scheduler, lambda: (optimizer.get_lr(), optimizer._momentum)
""")
helper(f"""
def $lib_rates(make_scheduler, lr, last_epoch=-1, metrics=None, with_momentum=False):
    scheduler, read = $lib_scheduled(make_scheduler, lr, last_epoch)
    rates = []
    for at in range(len(metrics) if metrics else {STEPS}):
        if at:
            scheduler.step(*[metrics[at - 1]] if metrics else [])
        rates.append(read() if with_momentum else read()[0])
    return rates_by_step(rates)
""")
