def step_by_step(courses):
    return courses
