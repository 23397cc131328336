"""`cyflux validate`."""

from cyplugin import options
from cyplugin.cli import arguments as arg
from cyplugin.cli.job import run


def validate(
    network: arg.Network = None,
    data: arg.Data = None,
    key: arg.Key = None,
    sheet: arg.Sheet = None,
    id_map: arg.IdMap = None,
    collapse: arg.Collapse = "auto",
    scale: arg.Scale = None,
    measured: arg.Measured = None,
    selected: arg.Selected = False,
    direction: arg.Direction = "auto",
    interaction: arg.Interaction = None,
    weight: arg.Weight = None,
    gamma: arg.Gamma = options.GAMMA,
    out: arg.Out = None,
    figure: arg.Figure = "svg",
    width: arg.Width = "double",
    excel: arg.Excel = False,
    push: arg.Push = False,
    url: arg.Url = options.URL,
    as_json: arg.Json = False,
) -> None:
    """Test on a cohort whether a reduction's kept edges correlate better than its dropped ones."""
    run("validate", locals())
